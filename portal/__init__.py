"""The site, its commands, and the launcher that runs it on one machine."""
