from mie_lsp.base.cache import remember


def test_a_full_cache_keeps_its_newest_entries():
    cache = {}
    for key in range(30):
        assert remember(cache, key, -key, most=8) == -key
        assert len(cache) <= 8
        assert set(cache) >= set(range(max(0, key - 5), key + 1))
