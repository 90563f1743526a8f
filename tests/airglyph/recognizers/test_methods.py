import pytest

from airglyph.recognizers import model_file
from airglyph.recognizers.methods import Method, MethodName, load_class
from airglyph_protocol.errors import InputError


def test_a_method_is_named_by_text_and_an_unknown_name_is_refused():
    assert Method("signature").name is MethodName.SIGNATURE
    with pytest.raises(InputError, match="no method 'kernel_elm'; there are kernel-elm, deep-elm"):
        Method("kernel_elm")


@pytest.mark.parametrize("name", MethodName)
def test_each_class_of_a_recipe_has_its_own_name_in_model_files(name):
    for kind, place in {name: name.recipe.estimator, **name.recipe.parts}.items():
        assert model_file._KINDS[kind] == place
        assert load_class(place).__module__ == f"airglyph.recognizers.{place.partition(':')[0]}"
