import librosa
import numpy as np

from sidecut.sound import banks


def test_the_chroma_bank_is_librosas():
    reference = librosa.filters.chroma(sr=22_050, n_fft=8192, n_chroma=36, ctroct=3.7, octwidth=1.5)
    np.testing.assert_allclose(banks.chroma(), reference.T, atol=1e-5)


def test_the_mel_banks_are_librosas():
    htk = librosa.filters.mel(sr=22_050, n_fft=8192, n_mels=96, fmin=20.0, htk=True)
    np.testing.assert_allclose(banks.mel(), htk.T, atol=1e-7)
