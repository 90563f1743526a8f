"""Recognition methods, as scikit-learn estimators, and their model files."""
