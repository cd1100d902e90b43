"""Uploads, and the job of grading each."""
