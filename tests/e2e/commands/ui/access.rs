//! Who may see the page.

use super::Site;
use crate::support::assert_holds;

#[test]
fn only_the_link_lets_a_browser_in() {
    let site = Site::start();
    let get = |path: &str, cookie: &str| {
        site.request_with(&format!("GET {path}"), &format!("Host: localhost\r\nCookie: {cookie}"))
    };
    let name = format!("magesnap-{}", site.address.rsplit(':').next().unwrap());
    for path in ["/", "/file/app/etc/di.xml", "/?token=", "/?token=0123456789abcdef"] {
        assert_eq!(get(path, &format!("{name}=wrong")).0, 401, "{path}");
    }
    let (status, head, _) = get(&format!("/search?token={}&q=tea", site.token), "");
    let cookie = format!("{name}={}", site.token);
    assert_eq!(status, 303);
    assert_holds(&head, &["location: /search?q=tea\r\n"]);
    assert_holds(&head, &[&format!("set-cookie: {cookie};"), "httponly"]);
    assert_eq!(get("/modules", &format!("other=1; {cookie}")).0, 200);
}

#[test]
fn it_only_reads_and_only_for_this_machine() {
    let site = Site::start();
    assert_eq!(site.request("GET /", "shop.example").0, 403);
    assert_eq!(site.request("POST /", "localhost").0, 405);
    assert_eq!(site.request("GET /file/../../etc/passwd", "localhost").0, 404);
    // A link that opened with two slashes would lead to another site.
    assert!(!site.request("GET //shop.example/x", "localhost").2.contains(r#"href="//"#));
}
