"""`parley doctor`: explains a broken set-up. It repairs nothing and spends no quota."""
