"""The operations that write notes, always because the user asked."""
