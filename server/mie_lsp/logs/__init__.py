"""What each dump of a pass log changed."""
