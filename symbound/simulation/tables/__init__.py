"""Tables of numbers, as people save them."""
