"""JupyterHub settings for the course. They add to yours: see docs/jupyterhub.md."""

c = get_config()  # noqa: F821

# Each student gets the lessons that they lack. Their own work is never replaced.
copy = "mlcourse start --copy-only mlcourse"
c.Spawner.cmd = ["sh", "-c", f'{copy}; exec jupyterhub-singleuser "$@"', "sh"]
c.Spawner.default_url = "/lab/tree/mlcourse/00_start_here.ipynb"
# Each open lesson holds a kernel. Free those left idle for an hour, with no tab open.
c.Spawner.args = ["--MappingKernelManager.cull_idle_timeout=3600"]

# Otherwise NumPy starts a thread for each core in every kernel, and they fight for the cores.
threads = ["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"]
c.Spawner.environment.update(dict.fromkeys(threads, "1"))

# A whole room logs in within the same minute.
c.Spawner.http_timeout = c.Spawner.start_timeout = 180
