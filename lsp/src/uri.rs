//! Between `file:` URIs and paths. The protocol library's conversions lose the host of a network
//! path, and the system's spelling of a long one.

use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use spec_lint_core::files;
use tower_lsp_server::ls_types::Uri;

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~').remove(b'/');

/// Files are known by path, since clients escape URIs differently. `None` if it names no file
/// that this system can open.
pub fn path_of(uri: &Uri) -> Option<PathBuf> {
    let (host, path) = host_and_path(uri)?;
    let path = if cfg!(windows) { windows_path(&host, &path) } else { unix_path(&host, &path) };
    let path = PathBuf::from(path?);
    Some(files::absolute(&path, &path))
}

/// `None` if the path is relative.
pub fn uri_of(path: &Path) -> Option<Uri> {
    let path = path.to_string_lossy();
    let uri = if cfg!(windows) { windows_uri(&path) } else { unix_uri(&path) };
    uri?.parse().ok()
}

pub fn is_file(uri: &Uri) -> bool {
    uri.scheme().as_str().eq_ignore_ascii_case("file")
}

fn host_and_path(uri: &Uri) -> Option<(String, String)> {
    if !is_file(uri) {
        return None;
    }
    let decoded = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
    let host = uri.authority().map_or("", |it| it.as_str());
    Some((decoded(host), decoded(uri.path().as_str())))
}

fn is_this_computer(host: &str) -> bool {
    host.is_empty() || host.eq_ignore_ascii_case("localhost")
}

fn unix_path(host: &str, path: &str) -> Option<String> {
    (is_this_computer(host) && path.starts_with('/')).then(|| path.into())
}

fn unix_uri(path: &str) -> Option<String> {
    path.starts_with('/').then(|| format!("file://{}", utf8_percent_encode(path, ESCAPED)))
}

fn windows_path(host: &str, path: &str) -> Option<String> {
    let path = path.replace('\\', "/");
    let names = path.trim_start_matches('/');
    let place = if is_this_computer(host) && has_drive(names) {
        Place::of(names)
    } else if !host.is_empty() {
        Place::of(&format!("//{host}/{names}"))
    } else if path.starts_with("//") || names.starts_with("?/") {
        // Some clients leave the host empty, and put all of a network path after it.
        Place::of(&format!("//{names}"))
    } else {
        None
    };
    let slashed = match place? {
        Place::Drive(path) => path,
        Place::Share { host, path } => format!("//{host}/{path}"),
    };
    Some(slashed.replace('/', "\\"))
}

fn windows_uri(path: &str) -> Option<String> {
    let (host, path) = match Place::of(&path.replace('\\', "/"))? {
        Place::Drive(path) => (String::new(), path),
        Place::Share { host, path } => (host, path),
    };
    let [host, path] = [&host, &path].map(|it| utf8_percent_encode(it, ESCAPED));
    Some(format!("file://{host}/{path}"))
}

/// An absolute Windows path, in the one spelling that it has at any length.
enum Place {
    Drive(String),
    Share { host: String, path: String },
}

impl Place {
    /// `path` is written with `/`.
    fn of(path: &str) -> Option<Self> {
        let verbatim = path.strip_prefix("//?/");
        // `file://c:/folder` has its drive where the host belongs.
        let local = verbatim.or(path.strip_prefix("//")).unwrap_or(path);
        if has_drive(local) {
            let (drive, names) = local.split_at(2);
            let names = names.trim_start_matches('/');
            return Some(Self::Drive(format!("{}/{names}", drive.to_ascii_uppercase())));
        }
        let shared = match verbatim {
            Some(rest) => rest.strip_prefix("UNC/")?,
            None => path.strip_prefix("//")?,
        };
        let (host, path) = shared.split_once('/')?;
        // The host `.` leads to devices.
        let is_share = !matches!(host, "" | ".") && !path.is_empty();
        is_share.then(|| Self::Share { host: host.into(), path: path.into() })
    }
}

fn has_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [letter, b':'] | [letter, b':', b'/', ..] if letter.is_ascii_alphabetic())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read_with(to_path: fn(&str, &str) -> Option<String>, uri: &str) -> Option<String> {
        let (host, path) = host_and_path(&uri.parse().unwrap())?;
        to_path(&host, &path)
    }

    #[test]
    fn each_spelling_of_a_windows_file_gives_its_path() {
        let drive = r"C:\trail maps\é.md";
        let share = r"\\wsl.localhost\Ubuntu\home\a.md";
        for (uri, path) in [
            ("file:///c%3A/trail%20maps/%C3%A9.md", drive),
            ("FILE:///C:/trail%20maps/%c3%a9.md", drive),
            ("file:/C:/trail%20maps/%C3%A9.md", drive),
            ("file://c:/trail%20maps/%C3%A9.md", drive),
            ("file://localhost/C:/trail%20maps/%C3%A9.md", drive),
            ("file:///C:%5Ctrail%20maps%5C%C3%A9.md", drive),
            ("file://%3F/C:/trail%20maps/%C3%A9.md", drive),
            ("file:///%3F/C:/trail%20maps/%C3%A9.md", drive),
            ("file:///c%3A", r"C:\"),
            ("file://wsl.localhost/Ubuntu/home/a.md", share),
            ("file:////wsl.localhost/Ubuntu/home/a.md", share),
            ("file://///wsl.localhost/Ubuntu/home/a.md", share),
            ("file://%3F/UNC/wsl.localhost/Ubuntu/home/a.md", share),
            ("file://wsl%24/Ubuntu/a.md", r"\\wsl$\Ubuntu\a.md"),
            ("file://localhost/c%24/a.md", r"\\localhost\c$\a.md"),
        ] {
            assert_eq!(read_with(windows_path, uri).as_deref(), Some(path), "{uri}");
        }
        for uri in ["file:///home/a.md", "file://server", "file://./pipe/a", "untitled:C:/a.md"] {
            assert_eq!(read_with(windows_path, uri), None, "{uri}");
        }
    }

    #[test]
    fn a_windows_path_has_one_uri_however_long_it_is() {
        let deep = ["folder"; 60];
        let (names, slashed) = (deep.join("\\"), deep.join("/"));
        for (plain, verbatim, uri) in [
            (r"C:\a b", r"\\?\c:\a b", "file:///C%3A/a%20b"),
            (r"\\wsl$\Ubuntu", r"\\?\UNC\wsl$\Ubuntu", "file://wsl%24/Ubuntu"),
        ] {
            let (plain, uri) = (format!(r"{plain}\{names}"), format!("{uri}/{slashed}"));
            assert_eq!(windows_uri(&plain).as_ref(), Some(&uri));
            assert_eq!(windows_uri(&format!(r"{verbatim}\{names}")).as_ref(), Some(&uri));
            assert_eq!(read_with(windows_path, &uri), Some(plain));
        }
        assert_eq!(windows_uri(r"folder\a.md"), None);
    }

    #[test]
    fn elsewhere_a_file_of_another_host_is_not_taken_for_a_local_one() {
        let path = r"/a b/c:\é#.md";
        assert_eq!(read_with(unix_path, &unix_uri(path).unwrap()).as_deref(), Some(path));
        assert_eq!(read_with(unix_path, "file://localhost/a.md").as_deref(), Some("/a.md"));
        assert_eq!(read_with(unix_path, "file://wsl.localhost/Ubuntu/a.md"), None);
    }
}
