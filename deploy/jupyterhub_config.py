"""JupyterHub settings for the course. Load them after yours: see docs/jupyterhub.md."""


def add_mlcourse(c):
    import shlex

    def amend(option, change, default):
        """A spawner's own section, such as KubeSpawner, hides what is set under Spawner."""
        is_unset = option not in c.Spawner
        for name, section in c.items():
            if name.endswith("Spawner") and option in section:
                value = section[option]
                if hasattr(value, "get_value"):  # built up with .append() or .update()
                    if name != "Spawner":
                        continue  # then it adds to Spawner's, and hides nothing
                    value = value.get_value(default)
                section[option] = change(value or default)
        # Extend rather than set, for a hub that merges this file in with load_subconfig.
        if is_unset and default == []:
            getattr(c.Spawner, option).extend(change(default))
        elif is_unset and default == {}:
            getattr(c.Spawner, option).update(change(default))
        elif is_unset:
            c.Spawner[option] = change(default)

    # Before a student's server starts, none of their lessons is open. So it is safe to bring
    # those to the installed edition, with their work. A failure here never stops the login.
    def after_the_lessons(command):
        lessons = "mlcourse start --copy-only mlcourse; mlcourse update mlcourse"
        words = [command] if isinstance(command, str) else command
        return ["sh", "-c", f'{lessons}; exec {shlex.join(words)} "$@"', "sh"]

    amend("cmd", after_the_lessons, ["jupyterhub-singleuser"])
    amend("default_url", str, "/lab/tree/mlcourse/00_start_here.ipynb")

    # Each open lesson holds a kernel. Free those left idle for an hour, with no tab open.
    def with_culling(arguments):
        if any("cull_idle_timeout" in argument for argument in arguments):
            return arguments
        return [*arguments, "--MappingKernelManager.cull_idle_timeout=3600"]

    amend("args", with_culling, [])

    # Otherwise NumPy starts a thread for each core in every kernel, and they fight for them.
    threads = dict.fromkeys(["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"], "1")
    amend("environment", lambda yours: {**threads, **yours}, {})

    # A whole room logs in within the same minute.
    c.Spawner.setdefault("http_timeout", 300)
    c.Spawner.setdefault("start_timeout", 300)


# Every hub provides `c`. Zero to JupyterHub has a `get_config` that means something else.
add_mlcourse(c)  # noqa: F821
