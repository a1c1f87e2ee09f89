/// Serves one client. True if it asked for `shutdown` before it left.
pub fn serve() -> bool {
    false
}
