import os

from django.core.wsgi import get_wsgi_application

from catalog.plumbing.scratch import keep_temporary_files_together

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "portal.settings")
keep_temporary_files_together()

application = get_wsgi_application()
