"""Viterbi and forward-backward in log space, on lists."""

import math

Matrix = list[list[float]]


def log_sum_exp(values: list[float]) -> float:
    peak = max(values)
    if peak == -math.inf:
        return peak
    return peak + math.log(sum(math.exp(value - peak) for value in values))


def viterbi(emissions: Matrix, transitions: Matrix) -> tuple[list[int], float]:
    labels = range(len(transitions))
    best, pointers = emissions[0], []
    for emission in emissions[1:]:
        arrivals = [[best[i] + transitions[i][j] for i in labels] for j in labels]
        pointers.append([row.index(max(row)) for row in arrivals])
        best = [max(arrivals[j]) + emission[j] for j in labels]
    path = [best.index(max(best))]
    for pointer in reversed(pointers):
        path.append(pointer[path[-1]])
    return path[::-1], max(best)


def forward_backward(emissions: Matrix, transitions: Matrix) -> tuple[Matrix, float]:
    labels = range(len(transitions))
    alphas = [emissions[0]]
    for emission in emissions[1:]:
        arrivals = ([alphas[-1][i] + transitions[i][j] for i in labels] for j in labels)
        alphas.append([log_sum_exp(row) + emission[j] for j, row in enumerate(arrivals)])
    betas = [[0.0 for _ in labels]]
    for emission in reversed(emissions[1:]):
        onward = [emission[j] + betas[-1][j] for j in labels]
        betas.append([log_sum_exp([transitions[i][j] + onward[j] for j in labels]) for i in labels])
    log_z = log_sum_exp(alphas[-1])
    pairs = zip(alphas, reversed(betas), strict=True)
    return [[math.exp(alpha[j] + beta[j] - log_z) for j in labels] for alpha, beta in pairs], log_z
