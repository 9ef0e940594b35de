//! What servers say in place of a page, in the web's most common languages.
//!
//! Phrases are separated by `|`. Case and punctuation play no part.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::notice::Notice;
use super::words::{self, Words};

/// Phrases that count only as a whole title or line, since ordinary sentences have them too.
const TITLES: [(Notice, &str); 5] = [
    (
        Notice::NotFound,
        "404|not found|file not found|document not found|content not found|resource not found|\
         article not found|post not found|doc not found|route not found|object not found|\
         site not found|no such file|no such file or directory|no such document|unknown page|\
         missing page|page missing|page unavailable|nothing here|nothing found|does not exist|\
         410|nicht gefunden|nichts gefunden|introuvable|non trouvé|no encontrado|\
         não encontrado|non trovato|niet gevonden|nie znaleziono|nenalezeno|bulunamadı|\
         не найдено|ничего не найдено|не знайдено|見つかりません|見つかりませんでした|未找到|找不到|\
         찾을 수 없음",
    ),
    (
        Notice::Outage,
        "internal server|bad gateway|gateway timeout|gateway time-out|service unavailable|\
         service temporarily unavailable|temporarily unavailable|too many requests|\
         rate limit exceeded|something went wrong|under maintenance|down for maintenance|\
         we'll be back soon|we'll be right back|interner serverfehler|wartungsarbeiten|\
         erreur interne du serveur|site en maintenance|interno del servidor|\
         внутренняя ошибка сервера|メンテナンス中|服务器错误|系统维护中",
    ),
    (
        Notice::Blocked,
        "forbidden|access denied|just a moment|attention required|request rejected|\
         request blocked|are you a robot|human verification|vercel security checkpoint|\
         zugriff verweigert|accès refusé|acceso denegado|acesso negado|доступ запрещен|拒绝访问",
    ),
    (
        Notice::SignIn,
        "sign in|signin|log in|login|log on|sign in or sign up|log in or sign up|please sign in|\
         please log in|please login|sign in required|login required|authentication required|\
         password required|unauthorized|anmelden|anmeldung|einloggen|connexion|\
         se connecter|iniciar sesión|inicia sesión|entrar|iniciar sessão|fazer login|accedi|\
         inloggen|aanmelden|zaloguj się|logowanie|přihlášení|logga in|logg inn|log ind|\
         kirjaudu sisään|giriş yap|masuk|đăng nhập|вход|войти|увійти|تسجيل الدخول|ログイン|サインイン|\
         登录|登入|로그인|เข้าสู่ระบบ",
    ),
    (
        Notice::Shell,
        "loading|now loading|please wait|loading please wait|redirecting|laden|lädt|wird geladen|\
         chargement|chargement en cours|cargando|carregando|caricamento|ładowanie|yükleniyor|\
         загрузка|読み込み中|加载中|正在加载|載入中|로딩 중",
    ),
];

/// Phrases that count anywhere in a page of a few lines.
const SENTENCES: [(Notice, &str); 5] = [
    (
        Notice::NotFound,
        "page not found|page was not found|page could not be found|page couldn't be found|\
         page cannot be found|page can't be found|page does not exist|page doesn't exist|\
         page no longer exists|page isn't available|page is not available|no such page|\
         page you are looking for|page you're looking for|page you were looking for|\
         page you requested|page you asked for|not find that page|not find this page|\
         not find the page|t find that page|t find this page|t find the page|\
         not find what you were looking for|t find what you were looking for|\
         requested url was not found|there's nothing here|there is nothing here|\
         nothing to see here|seite nicht gefunden|seite wurde nicht gefunden|\
         seite konnte nicht gefunden|seite existiert nicht|seite gibt es|page introuvable|page est introuvable|\
         page non trouvée|page n'existe pas|página no encontrada|página no existe|\
         encontrar la página|página não encontrada|página não existe|pagina non trovata|\
         pagina non esiste|pagina niet gevonden|pagina bestaat niet|nie znaleziono strony|\
         strona nie została znaleziona|strona nie istnieje|stránka nenalezena|\
         stránka nebyla nalezena|sidan hittades inte|sidan kunde inte hittas|\
         siden ble ikke funnet|siden blev ikke fundet|sivua ei löytynyt|az oldal nem található|\
         pagina nu a fost găsită|sayfa bulunamadı|halaman tidak ditemukan|không tìm thấy trang|\
         η σελίδα δεν βρέθηκε|страница не найдена|страница не существует|сторінку не знайдено|\
         сторінка не знайдена|הדף לא נמצא|الصفحة غير موجودة|صفحه پیدا نشد|पेज नहीं मिला|\
         पृष्ठ नहीं मिला|ページが見つかりません|ページは見つかりません|ページは存在しません|页面不存在|页面未找到|\
         找不到页面|未找到页面|页面没有找到|頁面不存在|找不到頁面|找不到網頁|페이지를 찾을 수 없습니다|ไม่พบหน้า",
    ),
    (
        Notice::Outage,
        "error establishing a database connection|a server-side exception has occurred|\
         briefly unavailable for scheduled maintenance|site is down for maintenance",
    ),
    (
        Notice::Blocked,
        "checking your browser|verify you are human|verifying you are human|\
         making sure you're not a bot|you have been blocked|enable javascript and cookies",
    ),
    (
        Notice::SignIn,
        "sign in to continue|log in to continue|login to continue|sign in to view this|\
         log in to view this|signed in to view this|logged in to view this|\
         this content is password protected|this page is password protected",
    ),
    (
        Notice::Shell,
        "enable javascript|javascript is required|requires javascript|javascript is disabled|\
         without javascript|javascript must be enabled|turn on javascript",
    ),
];

/// Phrases that count only in a page that is one short sentence without a title.
const DENIALS: &str = "not found|does not exist|doesn't exist|not find|t find|not available|\
    no longer available|no content|no such file|gone missing|nicht gefunden|\
    introuvable|no encontrado|não encontrado|не найден|не найдена|見つかりません|不存在";

/// Words that a title may have around its phrase, as in `Oops! Error 404: Not found`.
pub(super) const PADDING: &[&str] = &[
    "oops",
    "whoops",
    "sorry",
    "uh",
    "oh",
    "error",
    "http",
    "status",
    "fehler",
    "erreur",
    "erro",
    "errore",
    "fout",
    "ошибка",
];

/// What the name of a page that explains `notice` may have in it, in lower case and without spaces.
pub(super) fn topics(notice: Notice) -> &'static [&'static str] {
    match notice {
        Notice::NotFound => &["404", "notfound"],
        Notice::Outage => &["429", "500", "502", "503", "504", "ratelimit"],
        Notice::Blocked => &["403"],
        Notice::SignIn => &["401", "signin", "login", "loggingin", "auth", "connect"],
        Notice::Shell => &["spinner", "loader"],
    }
}

fn listed(table: [(Notice, &'static str); 5]) -> impl Iterator<Item = (Words, Notice)> {
    let phrases = |(notice, all): (_, &'static str)| all.split('|').map(move |it| (it, notice));
    (table.into_iter().flat_map(phrases)).map(|(phrase, notice)| (Words::of(phrase), notice))
}

/// What a title or line means if it is just `words`.
pub(super) fn whole(words: &Words) -> Option<Notice> {
    static ALL: LazyLock<HashMap<Words, Notice>> =
        LazyLock::new(|| listed(TITLES).chain(listed(SENTENCES)).collect());
    ALL.get(words).copied()
}

/// The first telling phrase that `words` has, and what it means.
pub(super) fn within(words: &Words) -> Option<&'static (Words, Notice)> {
    static ALL: LazyLock<Vec<(u128, (Words, Notice))>> =
        LazyLock::new(|| listed(SENTENCES).map(|it| (outline(&it.0), it)).collect());
    let has = outline(words);
    let possible = ALL.iter().filter(|(needs, _)| needs & has == *needs);
    possible
        .map(|(_, it)| it)
        .find(|(phrase, _)| words.contains(phrase))
}

/// The first of the [`DENIALS`] that `words` has.
pub(super) fn denial(words: &Words) -> Option<(Words, Notice)> {
    static ALL: LazyLock<Vec<Words>> =
        LazyLock::new(|| DENIALS.split('|').map(Words::of).collect());
    let phrase = ALL.iter().find(|phrase| words.contains(phrase))?;
    Some((phrase.clone(), Notice::NotFound))
}

/// One bit for each word. A text that lacks a bit of a phrase need not be searched for it.
fn outline(words: &Words) -> u128 {
    words
        .iter()
        .fold(0, |bits, word| bits | 1 << (words::hash(word) >> 57))
}
