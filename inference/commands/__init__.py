"""The commands that need no site. They import torch only once they run."""
