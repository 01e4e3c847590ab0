"""The one piece of linear algebra that tuning the expert and fitting the chances need."""


def solve(matrix: list[list[float]], targets: list[float]) -> list[float]:
    """The x for which matrix @ x == targets, by Gauss-Jordan elimination with partial pivoting."""
    rows = [[*row, target] for row, target in zip(matrix, targets, strict=True)]
    for column in range(len(rows)):
        _, best = max((abs(rows[index][column]), index) for index in range(column, len(rows)))
        rows[column], rows[best] = rows[best], rows[column]
        pivot = rows[column]
        for row in rows:
            if row is not pivot and (factor := row[column] / pivot[column]):
                row[column:] = [a - factor * b for a, b in zip(row[column:], pivot[column:], strict=True)]
    return [row[-1] / row[index] for index, row in enumerate(rows)]
