FROM python:3.11-slim

# `./run` reads both: cuda brings PyTorch with CUDA, and the extras are those of pyproject.toml.
ARG GRADUS_DEVICE=cpu
ARG GRADUS_EXTRAS=s3

WORKDIR /app
COPY . .
RUN PIP_NO_CACHE_DIR=1 python run --help \
    && RATTLER_CACHE_DIR=/tmp/packages .venv/bin/python -c "from pathlib import Path; \
from portal.local.programs import ensure_programs; ensure_programs(Path('/opt/programs'))" \
    && rm -rf /tmp/packages \
    && useradd --uid 10001 --create-home --home-dir /var/lib/gradus gradus

# /opt/programs has pg_dump and pg_restore, so that a backup downloads nothing.
ENV PATH=/app/.venv/bin:$PATH:/opt/programs/bin GRADUS_HOME=/var/lib/gradus PYTHONUNBUFFERED=1
USER gradus
# Outside the home, which is a volume.
ENV NUMBA_CACHE_DIR=/tmp/numba
RUN python -m inference.numba_cache
EXPOSE 8000
CMD ["gradus", "serve", "--host=0.0.0.0"]
