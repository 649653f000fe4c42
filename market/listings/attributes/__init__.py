"""A category's fields, such as size and mileage. In code they are attributes."""
