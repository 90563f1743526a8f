"""Files of drawings and recordings of sessions."""
