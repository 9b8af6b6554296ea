"""What the columns of a table are called, in Exportify's twelve languages and in everyday ones."""

from sidecut import names

_SPELLINGS = {
    "title": """
        Track Name | Track Title | Song Title | Song Name | Title | Song | Name | Track
        اسم الأغنية | Όνομα κομματιού | Nombre de la canción | Nom du titre | Nome della traccia | トラック名
        Nummernaam | Nome da faixa | Låtens namn | Parça Adı
        Titel | Titre | Título | Titolo | Tytuł | Название | Nom | Nombre | Nome | Naam
        名前 | 曲名 | 歌曲名""",
    "artist": """
        Artist Name(s) | Artist Names | Artist Name | Artist Name 1 | Artist | Artists | Artist(s) | Performer
        أسماء الفنانين | Künstlername(n) | Όνομα/τα καλλιτέχνη | Nombre(s) del artista | Nom(s) de l'artiste
        Nome dell'artista | アーティスト名 | Naam van artiest | Nome(s) do artista | Artistens namn
        Sanatçı Adı
        Interpret | Künstler | Künstler:in | Artiste | Artista | Artiest | Wykonawca | Исполнитель | Артист
        アーティスト | 歌手""",
    "album": """
        Album Name | Album Title | Album | Альбом | アルバム | 专辑
        اسم الألبوم | Όνομα άλμπουμ | Nombre del álbum | Nom de l'album | Nome dell'album | アルバム名
        Naam van album | Nome do álbum | Albumets namn | Albüm Adı""",
    "milliseconds": """
        Duration (ms) | Track Duration (ms) | Length (ms) | مدة الأغنية (بالمللي ثانية) | Track-Dauer (ms)
        Διάρκεια κομματιού (ms) | Duración de la canción (ms) | Durée du titre (ms)
        Durata della traccia (ms)
        トラックの長さ（ミリ秒） | Nummerduur (ms) | Duração da faixa (ms) | Låtlängd (ms)
        Parça Süresi (ms)""",
    "seconds": """
        Duration | Length | Time | Duration (s) | Duration Seconds | Seconds
        Dauer | Länge | Durée | Duración | Durata | Duração""",
    "location": "Location | Path | File Path | File | Filename | File Name",
    "playlist": "Playlist Name | Playlist | Playlist Title",
    "type": "Type",
}
#: The headings of each column as `names.words` spells them, the surest first.
HEADINGS = {
    column: [" ".join(names.words(each)) for each in text.strip().replace("\n", "|").split("|")]
    for column, text in _SPELLINGS.items()
}
