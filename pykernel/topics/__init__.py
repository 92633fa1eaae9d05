"""Groups of texts. It builds on `cluster` and `classify`; `cluster` exports its estimator."""
