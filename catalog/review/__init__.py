"""What moderators should look at, the most valuable first."""
