"""Ways to let an entry of a dialect file accept more. None takes a part away."""
