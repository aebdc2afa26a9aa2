from hypothesis import settings


def share_of_examples(divisor):
    """For a property whose examples are dear: fewer than the profile says."""
    # The first example is always the simplest one, so it does not count.
    return settings(max_examples=1 + settings().max_examples // divisor)


def multiple_of_examples(factor):
    """For a property with rare failures, since most examples are variants of an earlier one."""
    return settings(max_examples=settings().max_examples * factor)
