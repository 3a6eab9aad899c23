"""Measurements that span packages."""
