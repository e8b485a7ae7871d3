"""Results as tables, pages and receipts."""
