"""Messages between buyers and sellers."""
