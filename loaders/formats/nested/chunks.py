from loaders.formats.table import AROUND as AROUND
