"""Arms with random rewards."""

from symbound import INT, REAL, forall, function, index, integers, sample, sequence

from ..concentration.subgaussian import coin, subgaussian
from ..setting import D, Z, z

K, T = integers("K T")
t, a, best = index("t", 1, T), index("a", 1, K), index("a_star", 1, K)

# A point z holds a reward X(a, z) for each arm a, whose mean is mu[a].
S, reward, mu = sample("S", D, T), function("X", INT, Z, REAL), sequence("mu")
subgaussian_arms = forall[a](subgaussian(z, reward(a, z) - mu[a]))
two_coins = {**coin, K: 2, T: 3, reward: [[2, 4], [-1, 1]], mu: [3, 0], best: 1}
