description: A mail-order club.
