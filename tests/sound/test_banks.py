import librosa
import numpy as np

from sidecut.sound.banks import make_banks


def test_the_chroma_bank_is_librosas():
    reference = librosa.filters.chroma(sr=22_050, n_fft=8192, n_chroma=36, ctroct=3.7, octwidth=1.5)
    np.testing.assert_allclose(make_banks()["chroma"], reference.T, atol=1e-5)
