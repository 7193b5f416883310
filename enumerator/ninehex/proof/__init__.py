"""Checks stored results with code that shares no logic with their generators."""
