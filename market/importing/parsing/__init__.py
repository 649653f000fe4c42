"""From a sheet's cells to checked items. It writes nothing."""
