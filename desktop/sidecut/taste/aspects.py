"""What a list of songs can be split by. This stands apart so that the window can list them at no cost."""

ASPECTS = {
    "overall": "Best overall",
    "sound": "Sound",
    "words": "Genre and words",
    "energy": "Energy",
    "tempo": "Tempo",
    "era": "Era",
    "second": "Second best",
}
