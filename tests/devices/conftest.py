import pytest
import torch

from tests.devices.pretend import pretending


@pytest.fixture(params=["pretend", pytest.param("cuda", marks=pytest.mark.gpu)])
def device(request):
    if request.param == "pretend":
        with pretending() as pretended:
            yield pretended
    elif torch.cuda.is_available():
        with torch.backends.cudnn.flags(enabled=True, allow_tf32=False):
            yield torch.device("cuda", 0)
    else:
        pytest.skip("no GPU")
