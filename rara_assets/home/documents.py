from rara_assets.home import settings

EXAMPLE = settings.DOCUMENTS_EXAMPLE
DocumentSource = settings.DocumentSource
