"""Getting stored memos to people, by mail and by webhook."""
