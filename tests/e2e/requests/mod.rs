//! What is sent, and what is made of the response.
