"""The recipes of the bundled models. scripts/train_models.py runs them."""
