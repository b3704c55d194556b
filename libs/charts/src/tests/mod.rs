mod queries;
mod requested;
