"""The order in which base classes are searched."""

from memls_engine.code.linking.values import Value

_MAX_CLASSES = 100


def linearised(lines: list[list[Value]]) -> list[Value]:
    """Python's C3 order, from each base's own. For one base it is that of every language."""
    if len(lines) == 1:
        return lines[0][:_MAX_CLASSES]
    lines = lines[:_MAX_CLASSES]
    lines = [*lines, [line[0] for line in lines]]
    order: list[Value] = []
    while len(order) < _MAX_CLASSES and (lines := [line for line in lines if line]):
        waiting = {base for line in lines for base in line[1:]}
        # TypeScript allows orders that C3 refuses; the first base comes first there.
        head = next((line[0] for line in lines if line[0] not in waiting), lines[0][0])
        order.append(head)
        lines = [[base for base in line if base != head] for line in lines]
    return order
