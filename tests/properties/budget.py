from hypothesis import settings


def share_of_examples(divisor):
    """For a property whose examples are dear: fewer than the profile says."""
    return settings(max_examples=settings().max_examples // divisor)
