"""`normeval-hf cache`."""

from normeval_hf.core import cache as store
from normeval_hf.core.escaping import plain


def cache(action: str, folder: str | None) -> None:
    place = store.folder_of(folder)
    size = f"{store.size(place) / 1e6:,.0f} MB"
    if action == "clear":
        store.clear(place)
        print(plain(f"Cleared {size} in {place}."))
    else:
        print(plain(f"{size} of at most {store.MAX_BYTES / 1e6:,.0f} MB in {place}."))
