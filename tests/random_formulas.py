"""Random formulas as text."""


def random_formula(rng, depth, leaves, forms):
    """`leaves` and `forms` are separated by spaces. Each # in a form stands for a smaller formula."""
    if not depth:
        return rng.choice(leaves.split())
    first, *rest = rng.choice(forms.split()).split("#")
    return first + "".join(random_formula(rng, rng.randrange(depth), leaves, forms) + part for part in rest)
