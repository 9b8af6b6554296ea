"""What English words for moods and occasions mean in terms of tags. A library's own words teach the rest."""

from typing import NamedTuple

from sidecut import names


class Association(NamedTuple):
    terms: dict[str, float]  # each with how surely a song of that term is meant, up to 1
    tags: dict[str, float]  # the weight of each of the tagger's tags; some speak against it
    descriptors: dict[str, float]  # the same for measures of the sound
    kind: str = "mood"  # "genre", or an "occasion", which nearly any song may suit
    against: tuple[str, ...] = ()  # terms that speak against it


def _association(
    synonyms: str, near: str, tags: dict[str, float], kind: str = "mood", *, against: str = "", **sound: float
) -> dict[str, Association]:
    same, others, opposed = (tuple(filter(None, text.split(", "))) for text in (synonyms, near, against))
    found = Association(dict.fromkeys(others, 0.55) | dict.fromkeys(same, 0.9), tags, sound, kind, opposed)
    return dict.fromkeys(map(key, same), found)


def key(phrase: str) -> str:
    """The same for "hip-hop" and "hiphop", and for "drum and bass" and "drum'n'bass"."""
    words = [word for word in names.words(phrase.replace("'n'", " ")) if word not in ("and", "n")]
    return "".join([*words[:-1], *map(names.singular, words[-1:])])


_CALM = {"mellow": 1.0, "chill": 0.5, "beautiful": 1.0, "easy listening": 0.5, "ambient": 0.5, "metal": -0.5}
_LIVELY = {"dance": 1.0, "party": 1.0, "mellow": -1.0}
_LOUD_GENRES = "disco, hi nrg, eurodance, edm, techno, drum and bass, punk, metal, hardcore, hard rock"
_CALM_GENRES = "ambient, new age, easy listening, lullaby"
ASSOCIATIONS = {
    **_association(
        "calm, chill, chilled, chillout, mellow, relaxed, relaxing, relax, soft, gentle, quiet, peaceful, "
        "soothing, laid back, smooth, dreamy",
        "ambient, downtempo, lounge, new age, easy listening, lo fi, trip hop, bossa nova",
        _CALM,
        against=_LOUD_GENRES,
        loudness=-1,
        brightness=-1,
    ),
    **_association(
        "sad, melancholy, melancholic, gloomy, sombre, somber, depressing, heartbreak, bittersweet",
        "sadcore, slowcore, lament, requiem, torch song",
        {"sad": 2, "mellow": 0.5, "happy": -1, "party": -0.5},
        against="disco, ska, bubblegum, party",
        tempo=-0.5,
        loudness=-0.5,
        pulse=-0.5,
    ),
    **_association(
        "happy, cheerful, joyful, fun, feel good, sunny, uplifting, upbeat",
        "sunshine pop, bubblegum, twee, ska, disco",
        {"happy": 2, "catchy": 0.5, "party": 0.5, "sad": -1},
        pulse=0.5,
    ),
    **_association(
        "angry, aggressive, furious, heavy, harsh, brutal, intense",
        "metal, hardcore, thrash, grindcore, metalcore, punk, industrial",
        {"metal": 1, "punk": 1, "mellow": -0.5, "easy listening": -0.5},
        against=_CALM_GENRES,
        loudness=1,
        brightness=0.5,
    ),
    **_association(
        "energetic, energy, lively, pumping, hype",
        "dance, edm, punk, drum and bass, hard rock",
        _LIVELY,
        against=_CALM_GENRES,
        loudness=1,
    ),
    **_association("danceable, dancing, groovy, funky", "dance, disco, funk, house", _LIVELY, pulse=1),
    **_association(
        "romantic, sensual, sexy, love song", "ballad, quiet storm, slow jam", {"sexy": 1, "soul": 0.5}
    ),
    **_association(
        "dark, eerie, spooky, ominous, creepy",
        "darkwave, gothic, doom, horror",
        {"experimental": 1, "happy": -1},
    ),
    **_association(
        "epic, cinematic, dramatic", "soundtrack, score, orchestral, post rock", {"instrumental": 1}
    ),
    **_association("instrumental, wordless", "ambient, post rock", {"instrumental": 1}),
    **_association("acoustic, unplugged", "folk, singer songwriter, bluegrass", {"acoustic": 1}),
    **_association("fast, uptempo", "", {}, tempo=1),
    **_association("slow", "ballad", {"mellow": 0.5}, tempo=-1),
    **_association("loud", "", {}, loudness=1),
    **_association("female vocals, female vocalists, female, women", "", {"female vocalists": 1}),
    **_association("male vocals, male vocalists, male", "", {"male vocalists": 1, "female vocalists": -0.5}),
    **_association("hip hop, rap", "trap, grime", {"hip hop": 1}, "genre"),
    **_association("r&b, rnb, rhythm and blues", "", {"rnb": 1}, "genre"),
    **_association("soul", "motown", {"soul": 1, "rnb": 0.5}, "genre"),
    **_association(
        "electronic, electronica", "techno, house, trance, idm, edm, electro", {"electronic": 1}, "genre"
    ),
    **_association("christmas, xmas, holiday", "", {}, "genre"),
    **_association("classical", "baroque, symphony, opera, chamber music", {}, "genre"),
    **_association(
        "working, work, study, studying, focus, concentration, reading, coding",
        "ambient, instrumental, lo fi, minimal, classical, downtempo",
        {"instrumental": 1, "ambient": 1, "party": -0.5},
        "occasion",
        loudness_variance=-0.5,
    ),
    **_association(
        "sleep, sleeping, bedtime, meditation, yoga",
        "ambient, new age, lullaby, drone, calm",
        _CALM,
        "occasion",
        against=_LOUD_GENRES,
        loudness=-1,
    ),
    **_association(
        "workout, gym, run, running, jog, jogging, exercise, cardio, training",
        "dance, edm, hip hop, hard rock, drum and bass, energetic",
        _LIVELY,
        "occasion",
        loudness=1,
        pulse=1,
    ),
    **_association("party, club", "dance, disco, house, funk, pop", _LIVELY, "occasion", pulse=1),
    **_association("dinner, cooking, brunch, cafe", "jazz, bossa nova, soul, lounge", _CALM, "occasion"),
    **_association(
        "driving, drive, road trip", "rock, synthwave, americana", {"classic rock": 1}, "occasion"
    ),
    **_association("summer, beach", "tropical, reggae, surf, happy", {"happy": 1}, "occasion"),
}
