"""Recognise symbols drawn on a VR whiteboard."""
