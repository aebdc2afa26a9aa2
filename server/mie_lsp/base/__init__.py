"""What every layer shares: text, limits, diagnostic codes and suggestions."""
