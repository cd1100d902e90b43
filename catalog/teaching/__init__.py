"""What reads a studio's pupils, lessons and takes together."""
