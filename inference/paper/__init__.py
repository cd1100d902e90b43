"""The models of Ramoneda et al., "difficulty from audio", as they describe them.

They are here to be compared and reproduced. The site's grader is in `inference.grading`.
"""
