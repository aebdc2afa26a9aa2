"""What names mean: scopes, control flow, dominance and symbols."""
